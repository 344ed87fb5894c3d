package pulumicli

import "context"

// InstallPlugin downloads a resource plugin. An empty version selects the latest release.
func (c *CLI) InstallPlugin(ctx context.Context, name, version string) error {
	args := []string{"plugin", "install", "resource", name}
	if version != "" {
		args = append(args, version)
	}
	_, err := (&StackClient{cli: c}).runInDirectory(ctx, "", nil, args...)
	return err
}
