"""Proposals, from draft to end."""

from sqlalchemy import Column, Table, Text

from signalbox.store.tables.base import Instant, metadata

proposals = Table(
    "proposals",
    metadata,
    Column("proposal_id", Text, primary_key=True),
    Column("state", Text, nullable=False, index=True),
    Column("drafted_at", Instant, nullable=False),
    Column("body", Text, nullable=False),  # The `Proposal` as JSON.
)
