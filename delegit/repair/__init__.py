"""Put lost or altered units back. Pure, like the gate."""
