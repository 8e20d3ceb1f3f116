"""`heedful doctor`: checks the installation, and measures this device."""
