"""The rules, each written once, as functions that check an order and carry it out."""
