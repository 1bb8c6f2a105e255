"""Results table -> rules, trees and a ranking. It knows nothing of text, and ships the measured table."""
