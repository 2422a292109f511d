// Package match keeps the two queues of MPI matching: messages that wait for a
// receive, and receives that wait for a message. Either gives the oldest entry
// that matches.
//
// A short queue is scanned. A long one that is matched out of order gets, for each
// kind of wildcard that is asked of it, an index from key to a chain of positions.
// Removal from a long queue leaves a hole, and once most entries are holes the queue
// is packed and its indexes are dropped. Every operation takes amortised constant time.
package match
