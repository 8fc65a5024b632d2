import sys

from gofish.api.openapi.document import as_yaml

sys.stdout.buffer.write(as_yaml().encode())
