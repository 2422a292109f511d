//go:build otf2

package libotf2

/*
#cgo LDFLAGS: -lotf2
#include <stdlib.h>
#include <otf2/otf2.h>

static OTF2_FlushType always(void *user, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool final) {
	return OTF2_FLUSH;
}

static OTF2_ErrorCode flushWhenFull(OTF2_Archive *archive) {
	static const OTF2_FlushCallbacks callbacks = {always, NULL};
	return OTF2_Archive_SetFlushCallbacks(archive, &callbacks, NULL);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"
)

// An Archive is being written. The first error sticks, and Close returns it.
type Archive struct {
	archive *C.OTF2_Archive
	events  []uint64 // of each rank so far
	err     error
}

// Create starts the archive dir/name.otf2.
func Create(dir, name string, ranks int) (*Archive, error) {
	cDir, cName := C.CString(dir), C.CString(name)
	defer C.free(unsafe.Pointer(cDir))
	defer C.free(unsafe.Pointer(cName))
	// One definition lists all ranks, and must fit a chunk.
	const least, most, bytesPerRank = 256 << 10, 16 << 20, 10
	definitions := C.uint64_t(min(least+bytesPerRank*ranks, most))
	a := &Archive{archive: C.OTF2_Archive_Open(cDir, cName, C.OTF2_FILEMODE_WRITE, least, definitions, C.OTF2_SUBSTRATE_POSIX, C.OTF2_COMPRESSION_NONE)}
	if a.archive == nil {
		return nil, errors.New("the OTF2 library cannot start an archive")
	}
	a.check(C.flushWhenFull(a.archive))
	a.check(C.OTF2_Archive_SetSerialCollectiveCallbacks(a.archive))
	a.check(C.OTF2_Archive_OpenEvtFiles(a.archive))
	return a, nil
}

func (a *Archive) check(code C.OTF2_ErrorCode) {
	if code != C.OTF2_SUCCESS && a.err == nil {
		a.err = fmt.Errorf("the OTF2 library failed: %s", C.GoString(C.OTF2_Error_GetDescription(code)))
	}
}

// Rank has write add the events of the next rank.
func (a *Archive) Rank(write func(Events) error) error {
	writer := C.OTF2_Archive_GetEvtWriter(a.archive, C.OTF2_LocationRef(len(a.events)))
	if writer == nil {
		return errors.New("the OTF2 library cannot start a rank's events")
	}
	err := write(Events{a, writer})
	var count C.uint64_t
	a.check(C.OTF2_EvtWriter_GetNumberOfEvents(writer, &count))
	a.check(C.OTF2_Archive_CloseEvtWriter(a.archive, writer))
	a.events = append(a.events, uint64(count))
	return errors.Join(err, a.err)
}

// Close writes the definitions, and ends the archive.
func (a *Archive) Close(d Definitions) error {
	a.check(C.OTF2_Archive_CloseEvtFiles(a.archive))
	a.check(C.OTF2_Archive_OpenDefFiles(a.archive))
	for rank := range a.events { // Readers expect a file for each, even an empty one.
		a.check(C.OTF2_Archive_CloseDefWriter(a.archive, C.OTF2_Archive_GetDefWriter(a.archive, C.OTF2_LocationRef(rank))))
	}
	a.check(C.OTF2_Archive_CloseDefFiles(a.archive))
	if writer := C.OTF2_Archive_GetGlobalDefWriter(a.archive); writer != nil {
		(&definer{a, writer, map[string]C.OTF2_StringRef{}}).define(d)
	} else {
		a.check(C.OTF2_ERROR_INVALID_CALL)
	}
	a.check(C.OTF2_Archive_Close(a.archive))
	return a.err
}
