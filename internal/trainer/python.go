package trainer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"chatie-local/internal/installed"
	"chatie-local/train"
)

// pythonVariable names an interpreter to use in place of the one that Setup installs.
const pythonVariable = "CHATIE_TRAIN_PYTHON"

// environment is the folder for this version's requirements.
func environment() (folder string, requirements []byte, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", nil, err
	}
	requirements, err = train.Source.ReadFile("requirements.txt")
	digest := sha256.Sum256(requirements)
	return filepath.Join(cache, "chatie-local", fmt.Sprintf("trainer-%x", digest[:4])), requirements, err
}

// Setup installs the trainer's pinned environment and returns its folder. Given a folder of wheels it uses no network.
func Setup(ctx context.Context, wheels string, log io.Writer) (string, error) {
	folder, _, err := environment()
	if err != nil {
		return "", err
	}
	arguments := []string{"install"}
	if wheels != "" {
		arguments = append(arguments, "--no-index", "--find-links", wheels)
	}
	if err := pip(ctx, folder, log, arguments...); err != nil {
		return "", err
	}
	return folder, os.WriteFile(filepath.Join(folder, wholeFile), nil, 0o600)
}

// Download fills a folder with the wheels that Setup needs on a machine like this one.
func Download(ctx context.Context, wheels string, log io.Writer) error {
	scratch, err := os.MkdirTemp("", "chatie-pip-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return pip(ctx, scratch, log, "download", "--dest", wheels)
}

// pip makes a virtual environment, and runs its pip on the requirements.
func pip(ctx context.Context, folder string, log io.Writer, arguments ...string) error {
	_, requirements, err := environment()
	if err != nil {
		return err
	}
	if err := command(ctx, log, "python3", "-I", "-m", "venv", folder).Run(); err != nil {
		return fmt.Errorf("cannot make a Python environment; install Python 3.11 or later, with its venv module, as python3: %w", err)
	}
	list := filepath.Join(folder, "requirements.txt")
	if err := os.WriteFile(list, requirements, 0o600); err != nil {
		return err
	}
	arguments = append(arguments, "--disable-pip-version-check", "--no-cache-dir", "--only-binary", ":all:", "--requirement", list)
	if err := command(ctx, log, filepath.Join(folder, "bin", "python"), append([]string{"-I", "-m", "pip"}, arguments...)...).Run(); err != nil {
		return fmt.Errorf("pip failed, for the reason above; it needs Python 3.11 or later, 8 GB of disk, and a package index or wheels made for this Python: %w", err)
	}
	return nil
}

// command runs in a process group of its own, so that Ctrl-C reaches it once, from us, and it ends when we do.
func command(ctx context.Context, log io.Writer, name string, arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, arguments...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = log, log, time.Minute
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return cmd
}

// python runs the embedded package and llama.cpp's converter.
type python struct {
	path      string
	variables []string
	log       io.Writer
}

func findPython() (string, error) {
	if path := os.Getenv(pythonVariable); path != "" {
		path, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("%s names no program; correct or unset it: %w", pythonVariable, err)
		}
		return filepath.Abs(path)
	}
	folder, _, err := environment()
	if err != nil {
		return "", err
	}
	if !exists(filepath.Join(folder, wholeFile)) {
		return "", refusef("the trainer is not installed; run 'chatie-local train setup', with --wheels FOLDER if there is no network")
	}
	return filepath.Join(folder, "bin", "python"), nil
}

// unpack writes the package into a work folder, and keeps Hugging Face's libraries offline, quiet and inside that folder.
func (p *python) unpack(work string) error {
	source := filepath.Join(work, sourceFolder)
	if err := os.RemoveAll(source); err != nil {
		return err
	}
	p.variables = append(p.variables,
		"PYTHONPATH="+source+":"+installed.Converter()+":"+filepath.Join(installed.Converter(), "gguf-py"),
		"PYTHONSAFEPATH=1", "PYTHONWARNINGS=ignore", // No module comes from the current directory.
		"HF_HOME="+filepath.Join(work, cacheFolder), "HF_HUB_OFFLINE=1", "HF_DATASETS_OFFLINE=1", "HF_HUB_DISABLE_TELEMETRY=1",
		"TRANSFORMERS_VERBOSITY=error", "HF_HUB_DISABLE_PROGRESS_BARS=1", "HF_DATASETS_DISABLE_PROGRESS_BARS=1", "TQDM_DISABLE=1",
		"MALLOC_MMAP_MAX_=0", "MALLOC_TRIM_THRESHOLD_=17179869184", // Otherwise each step returns its memory and faults it in again.
		"GLOO_SOCKET_IFNAME=lo", "NCCL_SOCKET_IFNAME=lo")
	return os.CopyFS(source, train.Source)
}

// command starts Python with a mask that keeps its files to their owner.
func (p *python) command(ctx context.Context, arguments ...string) *exec.Cmd {
	cmd := command(ctx, p.log, "/bin/sh", append([]string{"-c", `umask 077 && exec "$@"`, "sh", p.path}, arguments...)...)
	cmd.Env = append(os.Environ(), p.variables...)
	return cmd
}

// output runs a step that has no progress to tell, and shows what it printed only if it fails.
func (p *python) output(ctx context.Context, arguments ...string) ([]byte, error) {
	var results, chatter bytes.Buffer
	cmd := p.command(ctx, arguments...)
	cmd.Stdout, cmd.Stderr = &results, &chatter
	err := cmd.Run()
	if err != nil && ctx.Err() == nil {
		fmt.Fprint(p.log, chatter.String())
	}
	return results.Bytes(), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
