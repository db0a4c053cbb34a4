"""What the pages share: the frame, the guard, safe text, colours, filters, tables and charts."""
