"""Go Fish as a service. Only `gofish.app:create_app()` is public: see docs/compatibility.md."""
