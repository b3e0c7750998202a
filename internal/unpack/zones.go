package unpack

import (
	"encoding/base64"
	"encoding/binary"
	"time"
	_ "time/tzdata" // the image has no zone files

	"github.com/parquet-go/parquet-go"
)

// Parquet keeps its timestamps in UTC. Arrow, and so pandas and polars, add their own schema, which has each column's zone.

// arrowSchema is a message of Arrow's IPC format: a FlatBuffer, in which a place is an offset from the start. Damage makes its
// methods panic, as it does the Parquet module's.
type arrowSchema []byte

func arrowSchemaOf(file *parquet.File) arrowSchema {
	const prefix = 8 // a marker, and the length
	encoded, _ := file.Lookup("ARROW:schema")
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(message) < prefix {
		return nil
	}
	if binary.LittleEndian.Uint32(message) != 0xffffffff { // old writers have no marker
		return message[prefix/2:]
	}
	return message[prefix:]
}

// zone is the name of the zone of the i-th column, if it has one. The slots are those of Arrow's Message.fbs and Schema.fbs.
func (s arrowSchema) zone(i int) string {
	const headerSlot, fieldsSlot, kindSlot, typeSlot, zoneSlot = 2, 1, 2, 3, 1
	const timestampKind = 10
	if s == nil {
		return ""
	}
	schema := s.follow(s.slot(s.follow(0), headerSlot))
	fields := s.follow(s.slot(schema, fieldsSlot))
	if i >= s.word(fields) {
		return ""
	}
	field := s.follow(fields + 4 + 4*i)
	if s[s.slot(field, kindSlot)] != timestampKind {
		return ""
	}
	zone := s.slot(s.follow(s.slot(field, typeSlot)), zoneSlot)
	if zone < 0 {
		return ""
	}
	text := s.follow(zone)
	return string(s[text+4:][:s.word(text)])
}

func (s arrowSchema) word(at int) int   { return int(int32(binary.LittleEndian.Uint32(s[at:]))) }
func (s arrowSchema) half(at int) int   { return int(binary.LittleEndian.Uint16(s[at:])) }
func (s arrowSchema) follow(at int) int { return at + s.word(at) }

// slot is the place of a table's n-th member, or −1 if it is absent.
func (s arrowSchema) slot(table, n int) int {
	index, entry := table-s.word(table), 4+2*n
	if entry >= s.half(index) || s.half(index+entry) == 0 {
		return -1
	}
	return table + s.half(index+entry)
}

// location knows a zone by its name, as Europe/Berlin, or by its offset, as +01:00. No name is UTC.
func location(name string) (zone *time.Location, ok bool) {
	if t, err := time.Parse("Z07:00", name); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(name, offset), true
	}
	zone, err := time.LoadLocation(name)
	return zone, err == nil && zone != time.Local
}
