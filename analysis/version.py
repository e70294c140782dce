"""The version that results record. A test holds it to the package's."""

VERSION = "0.4.0"
