"""Cassandra's .pomdp and .mdp files, as read by pomdp-solve."""

from symmdp.formats.cassandra.reader import from_cassandra
from symmdp.formats.cassandra.writer import to_cassandra

__all__ = ["from_cassandra", "to_cassandra"]
