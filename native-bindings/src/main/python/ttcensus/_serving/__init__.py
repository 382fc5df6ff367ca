"""Who waits for tokens, and for how long.

::

    hooks.py --> engine.py -----> waits.py --> the probe
                     |               ^
                  link.py            |
                     |               |
       _ttnn/steps.py <-- positions.py

vLLM's engine knows what each user got. Without an engine, a generator's positions show who went on.
"""
