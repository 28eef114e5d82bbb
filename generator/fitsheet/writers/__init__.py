"""Write frozen papers as pages and files. Nothing here does any of a question's arithmetic."""
