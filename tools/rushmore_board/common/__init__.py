"""What every tool needs: errors, files, build steps, variants and the board's addresses."""
