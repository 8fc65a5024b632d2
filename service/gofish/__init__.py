"""Go Fish as a service. No Python name in this package is public: see docs/compatibility.md."""
