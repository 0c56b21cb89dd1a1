"""The private compiled core of mparith. Import `mparith` instead."""
