package picker

import (
	"context"
	"fmt"
	"iter"
	"time"
)

const (
	// gatherTime is how long results pile up before the screen gets them.
	gatherTime = 10 * time.Millisecond
	// mostGathered is how many may pile up.
	mostGathered = 4096
)

// A job is a slot for one piece of background work. Starting another cancels the one before.
type job struct {
	cancel context.CancelFunc // nil unless it is running
}

func (j *job) running() bool { return j.cancel != nil }

func (j *job) stop() {
	if j.running() {
		j.cancel()
		j.cancel = nil
	}
}

// A result is a change to the model that a job asks for.
type result struct {
	of     context.Context
	change func()
}

// An applier hands a change to the model's goroutine. Work must touch the model in no other way.
type applier func(change func())

// start runs work in the background, after a delay in which it may be replaced at no cost.
func (m *model) start(j *job, delay time.Duration, work func(context.Context, applier) error) {
	j.stop()
	ctx, cancel := context.WithCancel(m.ctx)
	j.cancel = cancel
	apply := func(change func()) { m.post(result{ctx, change}) }
	m.workers.Go(func() {
		var err error
		defer func() {
			// A panic here would leave the terminal raw.
			if fault := recover(); fault != nil {
				err = fmt.Errorf("a fault in clew, please report it: %v", fault)
			}
			apply(func() {
				j.stop()
				m.fail(err)
			})
		}()
		select {
		case <-time.After(delay):
			err = work(ctx, apply)
		case <-ctx.Done():
		}
	})
}

func (m *model) stopJobs() {
	m.cancel()
	m.workers.Wait()
}

// gather passes what items yields to the model, in batches.
func gather[T any](items iter.Seq[T], apply applier, take func([]T)) {
	queue, sent := make(chan T, mostGathered), make(chan struct{})
	ended := make(chan struct{})
	go func() {
		defer close(sent)
		for first := range queue {
			select {
			case <-time.After(gatherTime):
			case <-ended:
			}
			batch := []T{first}
			for range len(queue) {
				batch = append(batch, <-queue)
			}
			apply(func() { take(batch) })
		}
	}()
	defer func() {
		close(ended)
		close(queue)
		<-sent
	}()
	for item := range items {
		queue <- item
	}
}
