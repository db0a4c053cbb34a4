"""What Signalbox tells others: partnership signals, its own record, reports and notifications."""
