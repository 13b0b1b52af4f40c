"""Pure: an Intent becomes a TaskGraph, and previews of its tasks become a certificate."""
