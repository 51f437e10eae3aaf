"""Makes mutants of certificates, with the digests and claims that a forger would give them."""
