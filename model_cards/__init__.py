"""Card templates, and their renderer."""
