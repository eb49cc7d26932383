package sqlite

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

const (
	// Every whole state of this database has sum(n) = 0, and as many entries as the counter says.
	ledger   = "CREATE TABLE entry(n, padding); CREATE TABLE counter(n); INSERT INTO counter VALUES (0);"
	transfer = `BEGIN IMMEDIATE; INSERT INTO entry VALUES (1, randomblob(1500)), (-1, randomblob(1500));
		UPDATE counter SET n = n + 2; COMMIT;`
)

// TestMain makes the test program stand in for a client when a variable names the part.
func TestMain(m *testing.M) {
	part := os.Getenv("CLEW_TEST_CLIENT")
	if part == "" {
		if os.Getenv("CLEW_TEST_PLAIN_LOCKS") == "" {
			useDescriptorLocks() // it is too late once a test has built a database
		}
		os.Exit(m.Run())
	}
	if err := playClient(part, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// playClient prints a line once it is under way, and goes on until its input ends.
func playClient(part, path string) error {
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(10000)&_pragma=synchronous(off)&_pragma=wal_autocheckpoint(20)")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	script, pause := transfer, time.Millisecond
	switch part {
	case "reopens":
		db.SetMaxIdleConns(0)
	case "visits":
		db.SetMaxIdleConns(0)
		pause = 10 * time.Millisecond
	case "locks": // with a cache so small that the change reaches the file
		script = "PRAGMA cache_size=1; BEGIN EXCLUSIVE; UPDATE counter SET n = 99; INSERT INTO entry VALUES (1, randomblob(300000))"
	}
	ended := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		close(ended)
	}()
	ready := sync.OnceFunc(func() { fmt.Println("ready") })
	for {
		if _, err := db.Exec(script); err != nil {
			return err
		}
		ready()
		if part == "locks" {
			<-ended
		}
		select {
		case <-ended:
			return nil
		case <-time.After(pause):
		}
	}
}

func startClient(t *testing.T, part, path string) (client *exec.Cmd, stop func() error) {
	client = exec.Command(os.Args[0], path)
	client.Env, client.Stderr = []string{"CLEW_TEST_CLIENT=" + part}, os.Stderr
	input, err := client.StdinPipe()
	must(t, err)
	output, err := client.StdoutPipe()
	must(t, err)
	must(t, client.Start())
	stop = sync.OnceValue(func() error { return errors.Join(input.Close(), client.Wait()) })
	t.Cleanup(func() { _ = stop() })
	_, err = bufio.NewReader(output).ReadString('\n')
	must(t, err)
	return client, stop
}

// wholeState returns the number of entries, or an error if the state is torn.
func wholeState(ctx context.Context, db *DB) (int64, error) {
	return Read(ctx, db, func(tx *Tx) (int64, error) {
		entries, err := tx.Rows("SELECT count(*), total(n) FROM entry")
		if err != nil {
			return 0, err
		}
		counter, err := tx.Rows("SELECT n FROM counter")
		if err == nil && (entries[0].Int(1) != 0 || entries[0].Int(0) != counter[0].Int(0)) {
			err = fmt.Errorf("torn state: %v and %v", entries, counter)
		}
		return entries[0].Int(0), err
	})
}

func TestReadsBesideAWritingProcess(t *testing.T) {
	for name, c := range map[string]struct{ mode, part string }{
		"WAL": {inWAL, "stays"}, "WAL, closed after each write": {inWAL, "reopens"}, "rollback journal": {"", "stays"},
	} {
		t.Run(name, func(t *testing.T) {
			db := scratch(t)
			sqlitetest.Build(t, db.Path(), c.mode+ledger)
			_, stop := startClient(t, c.part, db.Path())
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			var readers sync.WaitGroup
			for range 2 {
				readers.Go(func() {
					for i, seen := 0, int64(0); seen < 300; i++ {
						now, err := wholeState(ctx, db)
						if err != nil || now < seen {
							t.Errorf("%d entries after %d, error %v", now, seen, err)
							return
						}
						seen = now
						if i%3 == 0 {
							db.Close()
						}
					}
				})
			}
			readers.Wait()
			must(t, stop())
		})
	}
}

// A read that takes longer than the client's pauses never sees the database hold still.
func TestALongReadBesideAClientThatComesAndGoes(t *testing.T) {
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), inWAL+ledger)
	for range 3 {
		_, stop := startClient(t, "visits", db.Path())
		_, err := Read(t.Context(), db, func(tx *Tx) ([]Row, error) {
			rows, err := tx.Rows("SELECT n FROM counter")
			time.Sleep(400 * time.Millisecond)
			return rows, err
		})
		must(t, err)
		db.Close()
		must(t, stop())
		sqlitetest.Build(t, db.Path(), transfer) // which takes the -wal away
	}
}

func TestReadsWithThePlainLocksOfOtherSystems(t *testing.T) {
	t.Parallel()
	again := exec.Command(os.Args[0], "-test.run=TestReadsBesideAWritingProcess/rollback")
	again.Env = []string{"CLEW_TEST_PLAIN_LOCKS=1", "TMPDIR=" + t.TempDir(), "TMP=" + t.TempDir()}
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func TestLockedDatabaseIsBusyAndWaitedForOnce(t *testing.T) {
	t.Parallel()
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), ledger)
	_, stop := startClient(t, "locks", db.Path())
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := wholeState(ctx, db); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("cancelled wait: %v", err)
	}
	var attempts [2]int
	for i := range attempts {
		_, err := Read(t.Context(), db, func(tx *Tx) ([]Row, error) {
			attempts[i]++
			return tx.Rows("SELECT n FROM counter")
		})
		if err == nil || Warning(db.Path(), err).Code != thread.WarnBusy {
			t.Fatalf("error: %v", err)
		}
	}
	if attempts[0] <= 2 || attempts[1] > 2 {
		t.Errorf("attempts: %v", attempts)
	}
	must(t, stop())
	_, err := wholeState(t.Context(), db)
	must(t, err)
}

func TestHotJournalIsRolledBackInACopy(t *testing.T) {
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), ledger+transfer)
	client, stop := startClient(t, "locks", db.Path())
	must(t, client.Process.Kill())
	_ = stop()
	before := snapshot(t, filepath.Dir(db.Path()))
	if n, err := wholeState(t.Context(), db); n != 2 || err != nil || !db.mustCopy {
		t.Errorf("%d entries, error %v, copied %v", n, err, db.mustCopy)
	}
	if diff := cmp.Diff(before, snapshot(t, filepath.Dir(db.Path()))); diff != "" {
		t.Error(diff)
	}
}

func TestClientThatClosesAfterOurLookGetsNoNewFiles(t *testing.T) {
	db := scratch(t)
	sqlitetest.Build(t, db.Path(), inWAL+ledger)
	_, stop := startClient(t, "stays", db.Path())
	found, err := statFiles(db.Path())
	must(t, err)
	must(t, stop())
	if _, err := connect(t.Context(), found, false); !errors.Is(err, errChanged) {
		t.Errorf("error: %v", err)
	}
	if files := snapshot(t, filepath.Dir(db.Path())); len(files) != 1 {
		t.Errorf("files: %v", files)
	}
}
