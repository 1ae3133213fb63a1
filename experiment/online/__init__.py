"""The same sessions in a browser: a server runs the screens, and a page draws them and reports events."""
