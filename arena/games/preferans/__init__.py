"""Serbian Preferans."""
