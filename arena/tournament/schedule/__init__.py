"""Who plays whom, and in which seats. The same settings always give the same schedule."""
