"""Graph neural networks on DGL (ControBench B.1)."""

import os

# Without this, importing DGL writes a settings file to the home folder.
os.environ.setdefault("DGLBACKEND", "pytorch")
