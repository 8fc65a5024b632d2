"""HTTP: authenticate the caller, load the request, call a service, and present the result."""
