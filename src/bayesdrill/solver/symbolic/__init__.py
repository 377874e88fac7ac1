"""The first route: multiply likelihood and prior in SymPy, and recognise the result."""
