"""Use cases. They know no HTTP, and reach Redis only through repositories."""
