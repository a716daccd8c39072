package main

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"

	"chatie-local/internal/hub"
	"chatie-local/internal/typo"
	"chatie-local/models"
)

func modelsCommand() *cli.Command {
	return &cli.Command{
		Name:  "models",
		Usage: "list and download models",
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list the recommended models and your own, and whether each fits this machine", Action: runModelsList},
			{
				Name: "pull", Usage: "download a model from huggingface.co, and check it", ArgsUsage: "NAME|OWNER/REPOSITORY/FILE.gguf|URL", Action: runModelsPull,
				Flags: []cli.Flag{&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FOLDER`", DefaultText: "where -m NAME looks"}},
			},
		},
	}
}

func runModelsList(c *cli.Context) error {
	if c.Args().Present() {
		return usagef("models list takes no arguments; CHATIE_MODEL_DIR chooses the folder")
	}
	list, err := models.List()
	if err != nil {
		return err
	}
	machine := models.Inspect()
	table := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tSIZE\tLICENCE\tFITS\tHERE")
	for _, model := range list {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", model.Name, gigabytes(model.Bytes), cmp.Or(model.Licence, "-"), whereItFits(machine, model.Bytes), presence(model))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "Models are kept in %s. Download one with 'chatie-local models pull NAME'.\n", models.Folder())
	return nil
}

func gigabytes(bytes int64) string { return fmt.Sprintf("%.1f GB", float64(bytes)/1e9) }

func whereItFits(machine models.Machine, bytes int64) string {
	switch onGPU, onCPU := machine.Fit(bytes); {
	case onGPU:
		return "GPU"
	case onCPU && len(machine.GPUs) > 0:
		return "CPU (--gpu none)"
	case onCPU:
		return "CPU"
	}
	return "no"
}

func presence(model models.Listed) string {
	switch parts := len(models.Parts(model.File)); model.Present {
	case 0:
		return "no"
	case parts:
		return "yes"
	default:
		return fmt.Sprintf("%d of %d parts", model.Present, parts)
	}
}

// hubFile matches OWNER/REPOSITORY/FILE, and the address of a file's page or download on the hub.
var hubFile = regexp.MustCompile(`^(?:https://(?:huggingface|hf)\.co/)?(\w[\w.-]*/\w[\w.-]*)/(?:(?:blob|resolve)/(\w[\w.-]*)/)?((?:\w[\w.+-]*/)*\w[\w.+-]*\.gguf)(?:\?.*)?$`)

// findOnHub reads the argument of "models pull".
func findOnHub(name string) (model models.Recommended, revision string, err error) {
	var names []string
	for _, recommended := range models.Catalogue() {
		if strings.EqualFold(recommended.Name, name) {
			return recommended, "main", nil
		}
		names = append(names, recommended.Name)
	}
	match := hubFile.FindStringSubmatch(name)
	if match == nil {
		return model, "", usagef("there is no model %q to download; %s", name,
			typo.Hint(name, names, "give a name from 'chatie-local models list', or OWNER/REPOSITORY/FILE.gguf"))
	}
	return models.Recommended{Repository: match[1], File: match[3]}, cmp.Or(match[2], "main"), nil
}

func runModelsPull(c *cli.Context) error {
	if c.NArg() != 1 {
		return usagef("models pull takes one model; 'chatie-local models list' gives the names")
	}
	model, revision, err := findOnHub(c.Args().First())
	if err != nil {
		return err
	}
	client, folder := hub.FromEnvironment(), cmp.Or(c.String("output"), models.Folder())
	files, err := client.Find(c.Context, model.Repository, revision, models.Parts(model.File))
	if err != nil {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "Getting %s (licence: %s).\n", model.Repository, cmp.Or(model.Licence, "see its page on the hub"))
	if err := client.Download(c.Context, files, folder, downloadProgress(c)); err != nil {
		return err
	}
	fmt.Fprintln(c.App.ErrWriter, "The SHA-256 matches the hub's. To move the model, copy its .gguf and .sha256 files.")
	_, err = fmt.Fprintln(c.App.Writer, files[0].In(folder))
	return err
}

func downloadProgress(c *cli.Context) func(hub.File, int64) {
	var current hub.File
	var bar *progressbar.ProgressBar
	return func(file hub.File, done int64) {
		if file != current {
			fmt.Fprintf(c.App.ErrWriter, "Downloading %s, %s.\n", file.Path, gigabytes(file.Bytes))
			current, bar = file, newBar(c, "", file.Bytes, progressbar.OptionShowBytes(true), progressbar.OptionShowCount())
		}
		_ = bar.Set64(done) // A bar that cannot be drawn must not stop the work.
	}
}
