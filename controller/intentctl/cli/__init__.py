"""The intentctl command: a projection that holds no rule and no state."""
