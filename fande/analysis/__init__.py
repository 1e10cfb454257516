"""Judging positions and battles: estimates, battle policies, odds and threats."""
