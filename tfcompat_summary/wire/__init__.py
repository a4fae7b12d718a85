"""The event file format, by hand, so that no version of protobuf can break it."""
