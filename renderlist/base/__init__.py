"""Values, errors and tables that the rest of both packages builds on."""
