"""Tunes a LoRA adapter for "chatie-local train run", which tokenizes the conversations and runs these modules."""

import logging

# On import it advises installing a package that fetches code from the network, for a kernel that is never used here.
logging.getLogger("bitsandbytes").setLevel(logging.ERROR)
