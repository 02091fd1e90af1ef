"""An application that consists of its migrations."""
