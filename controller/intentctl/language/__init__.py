"""Pure. From words to Intents and back. Nothing here grants or decides anything."""
