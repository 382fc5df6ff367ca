"""Python runs this at start-up when its folder is on PYTHONPATH. Every version must be able to, Python 2 included."""

import os
import sys

if sys.version_info >= (3, 8):
    import _ttcensus_hook  # noqa: F401

# Run the sitecustomize that this one hides. Where there is none, `site` expects the ImportError and is silent.
here = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
del sys.modules["sitecustomize"]
__import__("sitecustomize")
