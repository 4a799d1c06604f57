"""An assistant in one process, for trying and testing skills."""
