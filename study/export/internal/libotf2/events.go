//go:build otf2

package libotf2

// #include <otf2/otf2.h>
import "C"

import (
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
)

// Events takes one rank's events, whose times may not fall. Regions and communicators are indexes
// of those in the Definitions, and peers and roots are ranks in their communicator.
type Events struct {
	archive *Archive
	writer  *C.OTF2_EvtWriter
}

// A Message is one end of one.
type Message struct {
	Peer, Comm, Tag int
	Bytes           int64
	// Request names it from its start to its end, unless it is Blocking.
	Request  int64
	Blocking bool
}

// Enter begins a visit to a region.
func (e Events) Enter(at vtime.Time, region int) {
	e.archive.check(C.OTF2_EvtWriter_Enter(e.writer, nil, C.OTF2_TimeStamp(at), C.OTF2_RegionRef(region)))
}

// Leave ends the innermost visit.
func (e Events) Leave(at vtime.Time, region int) {
	e.archive.check(C.OTF2_EvtWriter_Leave(e.writer, nil, C.OTF2_TimeStamp(at), C.OTF2_RegionRef(region)))
}

func (m Message) fields() (C.uint32_t, C.OTF2_CommRef, C.uint32_t, C.uint64_t) {
	return C.uint32_t(m.Peer), C.OTF2_CommRef(m.Comm), C.uint32_t(m.Tag), C.uint64_t(m.Bytes)
}

// StartSend is the start of a send.
func (e Events) StartSend(at vtime.Time, m Message) {
	if peer, comm, tag, bytes := m.fields(); m.Blocking {
		e.archive.check(C.OTF2_EvtWriter_MpiSend(e.writer, nil, C.OTF2_TimeStamp(at), peer, comm, tag, bytes))
	} else {
		e.archive.check(C.OTF2_EvtWriter_MpiIsend(e.writer, nil, C.OTF2_TimeStamp(at), peer, comm, tag, bytes, C.uint64_t(m.Request)))
	}
}

// FinishSend is the end of a send.
func (e Events) FinishSend(at vtime.Time, m Message) {
	if !m.Blocking {
		e.archive.check(C.OTF2_EvtWriter_MpiIsendComplete(e.writer, nil, C.OTF2_TimeStamp(at), C.uint64_t(m.Request)))
	}
}

// StartReceive is the start of a receive.
func (e Events) StartReceive(at vtime.Time, m Message) {
	if !m.Blocking {
		e.archive.check(C.OTF2_EvtWriter_MpiIrecvRequest(e.writer, nil, C.OTF2_TimeStamp(at), C.uint64_t(m.Request)))
	}
}

// FinishReceive is the end of a receive.
func (e Events) FinishReceive(at vtime.Time, m Message) {
	if peer, comm, tag, bytes := m.fields(); m.Blocking {
		e.archive.check(C.OTF2_EvtWriter_MpiRecv(e.writer, nil, C.OTF2_TimeStamp(at), peer, comm, tag, bytes))
	} else {
		e.archive.check(C.OTF2_EvtWriter_MpiIrecv(e.writer, nil, C.OTF2_TimeStamp(at), peer, comm, tag, bytes, C.uint64_t(m.Request)))
	}
}

// Collective is a rank's part in one. root is negative if it has none.
func (e Events) Collective(from, to vtime.Time, op trace.Op, comm, root int, sent, received int64) {
	rootRef := C.uint32_t(C.OTF2_COLLECTIVE_ROOT_NONE)
	if root >= 0 {
		rootRef = C.uint32_t(root)
	}
	e.archive.check(C.OTF2_EvtWriter_MpiCollectiveBegin(e.writer, nil, C.OTF2_TimeStamp(from)))
	e.archive.check(C.OTF2_EvtWriter_MpiCollectiveEnd(e.writer, nil, C.OTF2_TimeStamp(to), collectives[op].op, C.OTF2_CommRef(comm), rootRef, C.uint64_t(sent), C.uint64_t(received)))
}

var collectives = map[trace.Op]struct {
	op   C.OTF2_CollectiveOp
	role C.OTF2_RegionRole
}{
	trace.Barrier:       {C.OTF2_COLLECTIVE_OP_BARRIER, C.OTF2_REGION_ROLE_BARRIER},
	trace.Bcast:         {C.OTF2_COLLECTIVE_OP_BCAST, C.OTF2_REGION_ROLE_COLL_ONE2ALL},
	trace.Reduce:        {C.OTF2_COLLECTIVE_OP_REDUCE, C.OTF2_REGION_ROLE_COLL_ALL2ONE},
	trace.Allreduce:     {C.OTF2_COLLECTIVE_OP_ALLREDUCE, C.OTF2_REGION_ROLE_COLL_ALL2ALL},
	trace.Scan:          {C.OTF2_COLLECTIVE_OP_SCAN, C.OTF2_REGION_ROLE_COLL_OTHER},
	trace.ReduceScatter: {C.OTF2_COLLECTIVE_OP_REDUCE_SCATTER, C.OTF2_REGION_ROLE_COLL_ALL2ALL},
	trace.Gather:        {C.OTF2_COLLECTIVE_OP_GATHER, C.OTF2_REGION_ROLE_COLL_ALL2ONE},
	trace.Gatherv:       {C.OTF2_COLLECTIVE_OP_GATHERV, C.OTF2_REGION_ROLE_COLL_ALL2ONE},
	trace.Scatter:       {C.OTF2_COLLECTIVE_OP_SCATTER, C.OTF2_REGION_ROLE_COLL_ONE2ALL},
	trace.Scatterv:      {C.OTF2_COLLECTIVE_OP_SCATTERV, C.OTF2_REGION_ROLE_COLL_ONE2ALL},
	trace.Allgather:     {C.OTF2_COLLECTIVE_OP_ALLGATHER, C.OTF2_REGION_ROLE_COLL_ALL2ALL},
	trace.Allgatherv:    {C.OTF2_COLLECTIVE_OP_ALLGATHERV, C.OTF2_REGION_ROLE_COLL_ALL2ALL},
	trace.Alltoall:      {C.OTF2_COLLECTIVE_OP_ALLTOALL, C.OTF2_REGION_ROLE_COLL_ALL2ALL},
	trace.Alltoallv:     {C.OTF2_COLLECTIVE_OP_ALLTOALLV, C.OTF2_REGION_ROLE_COLL_ALL2ALL},
	trace.CommSplit:     {C.OTF2_COLLECTIVE_OP_CREATE_HANDLE, C.OTF2_REGION_ROLE_COLL_OTHER},
	trace.CommDup:       {C.OTF2_COLLECTIVE_OP_CREATE_HANDLE, C.OTF2_REGION_ROLE_COLL_OTHER},
	trace.CommCreate:    {C.OTF2_COLLECTIVE_OP_CREATE_HANDLE, C.OTF2_REGION_ROLE_COLL_OTHER},
}
