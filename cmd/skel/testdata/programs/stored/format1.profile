# Measured costs of a program's computation, written by skel calibrate for skel extract --profile.

version = 1
package = 'faults'

[[run]]
ranks = 2
args = []

[run.sources]
'main.go' = 'b7086a326622af11d9bde9b48245a5e9'

[[run.region]]
place = 'main.go:25'
code = 'for i := 1; i < len(field); i++ {'
trips = 'len(field) - 1'
fingerprint = 'e5263b3ad93b9ffc'
sizes = [
  {bytes = 1600000.0, ns_per_trip = 6.81, seconds = 0.0273}
]
