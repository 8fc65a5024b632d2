"""What each route takes, as marshmallow schemas."""
