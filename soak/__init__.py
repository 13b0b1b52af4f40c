"""Mixed Intents under kills, freezes and outages, judged by witnesses outside the controller."""
