package collective

// A Member is one rank's end of a communicator. Each call blocks until it is
// complete, and a receive names the exact size that it expects.
type Member interface {
	Rank() int
	Size() int
	// Nodes says which members share a node. It is nil if none do.
	Nodes() *Nodes
	Send(to, bytes int)
	Recv(from, bytes int)
	// Exchange sends and receives at the same time.
	Exchange(to, sendBytes, from, recvBytes int)
}
