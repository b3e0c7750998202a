package budget

import "context"

// Meter charges a request for many small allocations, a batch at a time. It serves one goroutine.
type Meter struct {
	ctx     context.Context
	purpose string
	unpaid  int
}

// NewMeter spends for one purpose.
func NewMeter(ctx context.Context, purpose string) Meter { return Meter{ctx: ctx, purpose: purpose} }

// Add counts bytes that are about to be allocated.
func (m *Meter) Add(bytes int) error {
	const batch = 32 << 10
	m.unpaid += bytes
	if m.unpaid < batch {
		return nil
	}
	return m.Settle()
}

// Settle pays for what has been counted so far.
func (m *Meter) Settle() error {
	due := m.unpaid
	m.unpaid = 0
	return Spend(m.ctx, due, m.purpose)
}
