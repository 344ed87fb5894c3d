package report

import (
	"maps"
	"slices"
)

// Codes returns every code of this release, sorted.
func Codes() []Code { return slices.Sorted(maps.Keys(explanations)) }

// Title returns a short description of c, or "" for an unknown code.
func (c Code) Title() string { return explanations[c].title }

// Remedy returns the general remedy for c. A diagnostic's message contains the specific one.
func (c Code) Remedy() string { return explanations[c].remedy }

type explanation struct{ title, remedy string }

// explanations has a row for each code, in the order of the constants.
// `go test ./convert/report -update` writes the last section of docs/codes.md from it.
var explanations = map[Code]explanation{
	CodeAccountMismatch: {
		"A provider's account, project or subscription differs from that of its resources",
		"Correct the variable or setting that the message names.",
	},
	CodeActionTrigger: {
		"A resource has an `action_trigger`, whose actions Pulumi will not invoke",
		"Add an equivalent resource hook to the program, then pass `--allow 'ADDRESS#action-trigger'`.",
	},
	CodeAutoApply: {
		"The HCP workspace applies runs without confirmation",
		"Turn auto-apply off, or lock the workspace, before the first `pulumi up`.",
	},
	CodeAutoDestroy: {
		"The HCP workspace is scheduled to destroy its resources",
		"Remove the schedule under Settings, Destruction and Deletion.",
	},
	CodeAutoName: {
		"`check`, `verify`: Pulumi would generate a new name",
		"Set the stored name in the program.",
	},
	CodeBackendCredentials: {
		"The location omits the backend's credentials",
		"Set them in the environment for later runs.",
	},
	CodeBackendStub: {
		"The file records a backend's settings, and is not a state",
		"Convert the Terraform directory, or the output of `tofu state pull`.",
	},
	CodeBackup: {
		"`batch` skipped a backup of a state",
		"None. If `errored.tfstate` is newer than the state, run `tofu state push` first.",
	},
	CodeBaseChanged: {
		"`import`: the stack no longer has some resources of `--base`",
		"Check that it is the stack that you exported.",
	},
	CodeBaseMismatch: {
		"The `--base` export belongs to another project or stack",
		"Export the right stack, or correct `--project` and `--stack`.",
	},
	CodeBridgeAssumed: {
		"The mapping is assumed to be for the dynamic bridge",
		"If the program uses a static package, pass `--bridge static` or `--to`.",
	},
	CodeBridgeMismatch: {
		"The mapping is for a static package, but the dynamic bridge was requested",
		"Pass the output of `tofu providers schema -json`, or use `--bridge static`.",
	},
	CodeCachedCopy: {
		"`batch` skipped a copy of a working directory",
		"None.",
	},
	CodeCachedState: {
		"The state may be a stale local copy of a remote state",
		"Check that `terraform state pull` shows the same serial.",
	},
	CodeChanged: {
		"`check`, `verify`: a resource would be updated",
		"Inspect the difference with `pulumi preview --diff`, and set the stored values in the program.",
	},
	CodeChangedOutput: {
		"`verify`: the program exports another value than Terraform did",
		"Compare the two with `pulumi preview --diff`.",
	},
	CodeConverterFault: {
		"`verify`: the program has a known defect of `pulumi convert`",
		"Correct the program as the message describes, or generate one with `--program`.",
	},
	CodeComponentInputs: {
		"`verify`: a component has inputs that are missing from the checkpoint",
		"Run `pulumi up` once nothing else is found, which records them.",
	},
	CodeComponentTypeGuessed: {
		"A component's type was inferred from the module's label",
		"Pass `--config` with the Terraform directory, or use `--naming flat`.",
	},
	CodeConfigIncomplete: {
		"The directory has only generated Terraform files, or a generated file may contain a mock output",
		"Pass the directory that contains the source.",
	},
	CodeConfigUnreadable: {
		"A file of the Terraform configuration cannot be read",
		"Fix the file that the message names, or correct `--var-file`.",
	},
	CodeConfiguration: {
		"The Terraform directory or a variable file cannot be used",
		"Check `--config` and `--var-file`.",
	},
	CodeConsumerCycle: {
		"`batch`: some states read each other's outputs",
		"Migrate those stacks together.",
	},
	CodeCorruptState: {
		"Part of the state is corrupt",
		"Restore the state from a backup.",
	},
	CodeCountLowered: {
		"`retire`: a lower `count` drops the last instances, regardless of which were migrated",
		"Change to `for_each` first, with `moved` blocks.",
	},
	CodeCreated: {
		"`verify`: the program would create a resource",
		"Convert its instance too, or add it to the program after the migration.",
	},
	CodeCreationOnly: {
		"`check`, `verify`: a property that can be set only at creation differs",
		"Set the stored value, or add the property to `ignoreChanges`.",
	},
	CodeCredentialsNotCopied: {
		"A provider's credentials were not copied",
		"Pass them to Pulumi through the environment or `pulumi config set --secret`.",
	},
	CodeCustomTimeouts: {
		"A `timeouts` block became the `customTimeouts` option",
		"Set that option in the program too.",
	},
	CodeCutDependency: {
		"A dependency links a converted resource and one that stays with Terraform",
		"Replace the reference with a value or a data source.",
	},
	CodeDanglingDependency: {
		"A dependency on a resource that is not in the state was dropped",
		"Nothing, if the resource has no instances. Otherwise declare the dependency in the program.",
	},
	CodeDefaultTags: {
		"`verify`: the provider's default tags or labels differ",
		"Set Terraform's default tags or labels on the program's provider.",
	},
	CodeDeleted: {
		"`verify`: a resource would be deleted",
		"Declare it in the program.",
	},
	CodeDependenciesRouted: {
		"Many equal dependencies were recorded through one instance",
		"None. The order is the same.",
	},
	CodeDependencyCycle: {
		"A dependency was dropped to break a cycle",
		"Declare the order that matters in the program.",
	},
	CodeDeposed: {
		"A deposed object remains from an incomplete replacement",
		"The message states whether the first `pulumi up` deletes the object or only removes it from the state. In that case, delete it manually.",
	},
	CodeDestroyProvisioner: {
		"A resource has a destroy-time provisioner, which Pulumi will not run",
		"Add an equivalent command resource or hook to the program, then pass `--allow 'ADDRESS#destroy-provisioner'`.",
	},
	CodeDrift: {
		"`verify --live`: a live value differs from the program's",
		"Set the live value in the program, or pass `--allow 'ADDRESS#drift'` to let `pulumi up` revert it.",
	},
	CodeDuplicate: {
		"`batch` found a second location of the same state",
		"None. The state is converted once.",
	},
	CodeEmptyFile: {
		"The input is empty",
		"Check the workspace with `tofu workspace list`, then run `tofu state pull`.",
	},
	CodeEmptyPassphrase: {
		"The passphrase is empty, so anyone can decrypt the secrets",
		"Set a non-empty `PULUMI_CONFIG_PASSPHRASE` and convert again, before you commit a stack's file.",
	},
	CodeEmptyState: {
		"The state has no resources",
		"Check the workspace and the backend's key with `tofu workspace list` and `tofu state list`.",
	},
	CodeEncryptedState: {
		"Only OpenTofu can decrypt the state",
		"Convert the output of `tofu state pull`.",
	},
	CodeExpiresOnRefresh: {
		"Only a refresh detects that the resource has expired",
		"Run `pulumi up --refresh`.",
	},
	CodeExplicitProvider: {
		"The program must declare a named provider",
		"Declare it with the same settings, and pass it to each of its resources.",
	},
	CodeExposedOutput: {
		"`verify`: a sensitive output is exported in plaintext",
		"Export it as a secret.",
	},
	CodeFixedHash: {
		"A file's hash is a constant, so a change to the file deploys nothing",
		"Compute the hash in the program, or change it whenever the file changes.",
	},
	CodeGitLfsPointer: {
		"The file is a Git LFS pointer",
		"Run `git lfs pull`.",
	},
	CodeHCPVariablesUnread: {
		"The HCP workspace's variables or variable sets cannot be read",
		"Use a token with the permission to read variables.",
	},
	CodeHTTPError: {
		"The input is an HTTP response, not a state",
		"Check the token and the address, and download it again.",
	},
	CodeIdentifierMismatch: {
		"`verify --live`: the provider read an object with another ID, ARN or self link",
		"Correct the provider setting or the credentials that the message names.",
	},
	CodeIgnoreChanges: {
		"The program must ignore changes to a property",
		"Add the property to `ignoreChanges`.",
	},
	CodeIgnoreChangesDropped: {
		"`ignore_changes` specifies an attribute that the Pulumi type does not have",
		"Check in the preview whether another property replaces it.",
	},
	CodeIgnoreWithoutRefresh: {
		"`verify`: an update could write old values to ignored properties",
		"Set `refresh: always` under `options` in Pulumi.yaml, or always run `pulumi up --refresh`.",
	},
	CodeImportFailed: {
		"`import` could not write the stack",
		"Follow the message, and import again.",
	},
	CodeInputsFromState: {
		"The inputs were inferred from stored values",
		"Convert the Terraform directory, or specify it with `--config`. Otherwise compare the program with the configuration.",
	},
	CodeInstallFailed: {
		"`migrate`: a program's libraries or plugins cannot be installed",
		"Run `pulumi install` in the program's directory, and fix the errors that it reports.",
	},
	CodeInstalledProvider: {
		"An installed provider is missing, is not the locked version, or returns no schema",
		"Run `tofu init` in the Terraform directory.",
	},
	CodeIntegrity: {
		"The checkpoint fails Pulumi's integrity check",
		"With `--base`, run `pulumi state repair` on that stack. Otherwise, report a bug.",
	},
	CodeInterrupted: {
		"The command was interrupted",
		"Run it again.",
	},
	CodeInvalidBase: {
		"The `--base` export cannot be read",
		"Export it again with `pulumi stack export --file FILE`.",
	},
	CodeInvalidCheckpoint: {
		"`import`: the file is not a checkpoint, or does not match its report",
		"Convert again, and import the new file.",
	},
	CodeInvalidGzip: {
		"The compressed state is corrupt",
		"Download it again, as a binary file.",
	},
	CodeInvalidInput: {
		"`check`: a provider rejects a resource's inputs",
		"Convert the Terraform directory, or correct the input in the program.",
	},
	CodeInvalidJSON: {
		"The state is not valid JSON",
		"Pull it again with `tofu state pull`.",
	},
	CodeInvalidMapping: {
		"A mapping cannot be used",
		"Generate the file for `--mapping` again.",
	},
	CodeInvalidName: {
		"Pulumi does not allow the project's or the stack's name",
		"Choose another with `--project` or `--stack`.",
	},
	CodeInvalidOption: {
		"An option has an invalid value",
		"Choose one of those that the message lists.",
	},
	CodeInvalidVersion: {
		"A version is not exact",
		"Pass one such as 1.2.3 with `--provider-version` or `--package-version`.",
	},
	CodeLifecycleUnevaluated: {
		"A `lifecycle` argument cannot be evaluated",
		"Pass its variables with `--var-file`, or set the resource option in the program.",
	},
	CodeLinkedFolder: {
		"`batch` skipped a symbolic link to a directory",
		"Convert that directory in a separate batch.",
	},
	CodeLiveFailed: {
		"`verify --live`: a provider could not read its resources",
		"Check the credentials and the provider's settings.",
	},
	CodeLockFile: {
		"`.terraform.lock.hcl` cannot be read, and was ignored",
		"Run `tofu init` to write it again.",
	},
	CodeMatch: {
		"The preview for `--match` cannot be used",
		"Generate it again with `pulumi preview --json`, on an empty stack of the same project.",
	},
	CodeMatchAmbiguous: {
		"An instance matches several resources of the program",
		"Specify its name in a name map.",
	},
	CodeMatchDiffers: {
		"An instance and its resource in the program have different inputs",
		"Set the stored values in the program.",
	},
	CodeMatchExtra: {
		"No instance matches a resource of the program",
		"Check that Pulumi should create it, or that the stack has it already.",
	},
	CodeMatchMissing: {
		"No resource of the program matches an instance",
		"Add one, specify it in a name map, or omit the instance with `--exclude`.",
	},
	CodeMergeConflict: {
		"The state has merge conflict markers",
		"Use one complete side of the conflict, and check it with `tofu plan`.",
	},
	CodeMisnamed: {
		"`verify`: the program has a resource under another name or parent",
		"Rename it in the program, or convert again with `--match` or a name map.",
	},
	CodeMissingArgument: {
		"Neither the files nor the state contain an argument that a replacement needs",
		"Set the property in the program before the resource is replaced.",
	},
	CodeMissingID: {
		"A resource has no ID that may be stored in plaintext",
		"Do not pass its `id` to other resources. The message states what to use instead.",
	},
	CodeMissingIgnoreChanges: {
		"`verify`: the program does not ignore a property that it should",
		"Add the property to `ignoreChanges`.",
	},
	CodeMissingOutput: {
		"`verify`: the program does not export one of Terraform's outputs",
		"Export it under the same name.",
	},
	CodeMissingVersion: {
		"A provider's or a package's version is not known",
		"Pass `--provider-version` or `--package-version`, or keep `.terraform.lock.hcl` beside the state.",
	},
	CodeMixedAccounts: {
		"One provider's resources belong to several accounts",
		"Check with `tfstate2pulumi verify --live` that the provider finds them all.",
	},
	CodeMixedDefaults: {
		"One provider's resources have different values for a default tag or label",
		"Apply the Terraform configuration once, and convert again.",
	},
	CodeMixedRegions: {
		"One provider's resources are in several regions",
		"Specify the provider's own region with `--provider-config`.",
	},
	CodeModuleUnread: {
		"A module's files were not read",
		"Install the module with `tofu get`, or fix the cause that the message gives.",
	},
	CodeMultipleDocuments: {
		"The input contains several JSON documents",
		"Save each state in its own file, and convert their directory with `batch`.",
	},
	CodeNameCollision: {
		"Two resources would get the same name",
		"Rename one of them in a name map.",
	},
	CodeNameMap: {
		"The name map cannot be used",
		"Correct the entry that the message names.",
	},
	CodeNoConfiguration: {
		"The directory has no Terraform files",
		"Pass `--config` with the directory that contains them.",
	},
	CodeNoResources: {
		"The state has outputs only",
		"Check that this is the state that you meant.",
	},
	CodeNoSecretsManager: {
		"The checkpoint has secrets, but no secrets manager is known",
		"Set PULUMI_CONFIG_PASSPHRASE, or use another option that the message lists.",
	},
	CodeNoState: {
		"`batch` skipped a workspace or a backend that has no state",
		"None.",
	},
	CodeNotConverted: {
		"`verify`: a resource or a state failed to convert",
		"Fix the error in its report, and convert it again.",
	},
	CodeNotImported: {
		"`verify`: the stack does not contain a converted resource",
		"Run `tfstate2pulumi import`.",
	},
	CodeNotListed: {
		"`batch` may have missed some states",
		"Use credentials that may list them, or follow the message, and search again.",
	},
	CodeNotLive: {
		"`verify --live`: the provider cannot find a resource",
		"Check the credentials and the provider's settings. If it was deleted, run `pulumi refresh --run-program`.",
	},
	CodeNotState: {
		"The file or object is not a state",
		"Specify a state. If `batch` skipped a valid state, add it to a manifest.",
	},
	CodeNumberPrecision: {
		"A number has more digits than Pulumi can represent",
		"Check it in the preview. If it is rejected, make it a string in Terraform and apply.",
	},
	CodeObjectTaken: {
		"The stack already contains this object under another name",
		"Omit it with `--exclude`, or first remove the old name with `pulumi state delete --force`.",
	},
	CodeObjectsUnchecked: {
		"`verify`: the report is too old to identify the objects",
		"Convert again, and use the new report. No new import is needed.",
	},
	CodeObsoleteVersion: {
		"The state's format is older than version 3",
		"Run `terraform refresh` on a copy with Terraform 0.11.",
	},
	CodeOldBridge: {
		"The package's bridge is too old for a resource",
		"For `terraform-provider`, specify 1.1.4 or later. For a static package, upgrade the provider in Terraform and apply, or use `--bridge dynamic`.",
	},
	CodeOldFlatState: {
		"A resource has Terraform 0.11's format and an old schema version",
		"If it previews a change, refresh it with a newer Terraform first.",
	},
	CodeOlderState: {
		"An older provider's state is missing a value that cannot be inferred, and the resource would be replaced",
		"Run Terraform with the newer provider first, or refresh the stack before its first update.",
	},
	CodeOldShape: {
		"A stored value does not match the provider's current schema",
		"Run `pulumi refresh` before a program reads the value.",
	},
	CodeOtherObject: {
		"`verify`: the stack contains another object under a resource's name",
		"Compare the two objects, and import the right state again.",
	},
	CodeOtherWorkspace: {
		"The stack is named after another workspace than the state's",
		"If you meant that workspace, convert the Terraform directory with `--workspace`.",
	},
	CodeOutputKept: {
		"The stack keeps its own output of the same name",
		"Export one of the two under another name.",
	},
	CodePackageClash: {
		"Two providers would become the same Pulumi package",
		"Add one to the project with `--provider-name`, as the message shows, and pass `--to`.",
	},
	CodePackageDefault: {
		"Pulumi's static package would create a replacement with another default than Terraform",
		"Pass `--bridge dynamic`, or accept it with `--allow 'ADDRESS#package-default'`.",
	},
	CodePackageLimit: {
		"Pulumi's static package cannot do what the Terraform provider did",
		"Use `--bridge dynamic`, which runs the Terraform provider itself.",
	},
	CodePartialTimeouts: {
		"Older bridges fail on a resource that sets only some timeouts",
		"In the program, set all of its timeouts or none.",
	},
	CodePattern: {
		"An `--include` or `--exclude` pattern matches no instance, or the patterns exclude all instances",
		"List the addresses with `tofu state list`, and correct the pattern.",
	},
	CodePendingChanges: {
		"The files and the state differ, so Terraform has changes pending",
		"Apply or undo the changes in Terraform until its plan is empty, and convert again.",
	},
	CodePlaintextSecrets: {
		"Secrets would be written in plaintext",
		"Set PULUMI_CONFIG_PASSPHRASE, or pass `--show-secrets`.",
	},
	CodePlanFile: {
		"The input is a plan or a command's log, and not a state",
		"Convert the output of `tofu state pull`.",
	},
	CodePluginMissing: {
		"`check`: a plugin or a Terraform provider is not installed",
		"Run the command that the message gives.",
	},
	CodePreviewFailed: {
		"`verify`: `pulumi preview` failed",
		"Fix the program until `pulumi preview` runs.",
	},
	CodeProducerNotImported: {
		"`migrate`: the program reads a stack that is not imported",
		"Fix that stack first, and run `migrate` again.",
	},
	CodeProducerUnreadable: {
		"`batch`: a state whose outputs may be used here cannot be read",
		"Make that state readable, and run the batch again. Until then, its secrets may be in plaintext.",
	},
	CodeProgram: {
		"The program cannot be generated",
		"Fix the cause that the message gives, or convert without `--program`.",
	},
	CodeProgramNotShared: {
		"`batch`: the stacks of a project cannot share a program, so each has its own",
		"Keep the programs separate, or use `--language typescript` or `python`, and one version of each provider.",
	},
	CodeStaleOutput: {
		"A value that was read from another state is not that state's current output",
		"Apply the consuming configuration in Terraform, and convert again.",
	},
	CodeProgramEarlierWaves: {
		"The program declares the resources of earlier waves from their stored inputs",
		"Copy your own edits, and any `deleteBeforeReplace`, from the stack's current program.",
	},
	CodeProgramPartial: {
		"The program does not declare the stack's other resources, and would delete them",
		"Copy its resources and configuration into the stack's own program.",
	},
	CodeProgramSecretsUnset: {
		"`import`: a generated program's secrets are not set yet",
		"Import again, with `--to` and the program's directory.",
	},
	CodeProject: {
		"The Pulumi project or stack cannot be used",
		"Check the project's directory, its Pulumi.yaml and the stack's name.",
	},
	CodeProtectionDropped: {
		"`verify`: the program does not protect a protected resource",
		"Set `protect` in the program, or convert with `--no-protect`.",
	},
	CodeProviderAssumed: {
		"Very old state does not record which module configures a provider",
		"If the module has its own provider block, run `terraform refresh` with Terraform 0.11 first.",
	},
	CodeProviderBlockAssumed: {
		"A provider is assumed to have a provider block",
		"Pass `--config` with the Terraform directory.",
	},
	CodeProviderConfig: {
		"A `--provider-config` value cannot be used",
		"Correct the provider's address, or the setting's name or value.",
	},
	CodeProviderConfigInferred: {
		"A provider's setting was inferred from its resources",
		"Set the same value on the program's provider.",
	},
	CodeProviderConfigUnevaluated: {
		"A provider's setting cannot be evaluated",
		"Pass it with `--provider-config`, and set the same value on the program's provider.",
	},
	CodeProviderConfigUnknown: {
		"A provider's settings are unknown",
		"Pass `--provider-config`, or refresh and destroy with `--run-program` until the first `pulumi up`.",
	},
	CodeProviderConflict: {
		"The stack's provider differs from Terraform's",
		"Convert with the stack's bridge and version, and check that both access the same account and region.",
	},
	CodeProviderMismatch: {
		"`verify`: the program's provider differs from the checkpoint's",
		"Configure it with Terraform's settings, or convert again with `--config`, `--provider-config` or `--match`.",
	},
	CodeProviderDowngrade: {
		"Pulumi would run an older provider than Terraform does",
		"Specify a version that contains Terraform's provider, or pass `--bridge dynamic --installed-providers`.",
	},
	CodeProviderNewer: {
		"The state was written by a newer provider than the mapping's",
		"Pass `--installed-providers`, or a `--mapping` of the newer version.",
	},
	CodeProviderRebound: {
		"A resource would get another provider, which may access another account or region",
		"Assign it a provider with the same settings as in Terraform.",
	},
	CodeProviderSettingAdded: {
		"`verify`: the stack sets a provider setting that is missing from the checkpoint",
		"Check that Terraform had the same, and verify with `--live`.",
	},
	CodeProviderSettingUnset: {
		"`verify`: the stack does not set a provider setting that Terraform had",
		"Set it with `pulumi config set`.",
	},
	CodeProviderStep: {
		"Pulumi will run another version of a provider than Terraform does",
		"To keep Terraform's version, pass `--bridge dynamic --installed-providers`.",
	},
	CodeProviderUnusable: {
		"`check`: a provider is missing a credential, or rejects a setting",
		"Set Terraform's credentials in the environment, or convert again with `--provider-config`.",
	},
	CodeProviderWarning: {
		"`check`, `verify`: a provider printed a warning",
		"Check that it does not concern the migration.",
	},
	CodeProvisioner: {
		"A resource has provisioners, which Pulumi will not run",
		"Add an equivalent command:local:Command or hook to the program.",
	},
	CodePulumiCheckpoint: {
		"The input is a Pulumi checkpoint already",
		"Import it with `pulumi stack import`, or pass it as `--base`.",
	},
	CodePulumiTooOld: {
		"The Pulumi CLI is too old",
		"Install the release that the message names, or a newer one.",
	},
	CodeReadOnly: {
		"`verify`: the program only reads a resource, so Pulumi would stop managing it",
		"Declare it with its inputs, instead of getting it by ID.",
	},
	CodeRedirectedText: {
		"The state is UTF-16, and PowerShell may have changed non-ASCII characters",
		"If such values preview as changes, save it again with `cmd /c \"tofu state pull > FILE\"`.",
	},
	CodeRegionMismatch: {
		"A provider's region differs from that of its resources",
		"Correct the variable or setting that the message names.",
	},
	CodeRelativePath: {
		"A file's path is relative, and Pulumi resolves it from the program's directory",
		"Copy the file to that path relative to the program's directory.",
	},
	CodeRemovedBlock: {
		"A `removed` block tells Terraform to forget a resource that is still in the state",
		"If Pulumi should not manage it, omit it with `--exclude`.",
	},
	CodeReplaced: {
		"`check`, `verify`: a resource would be replaced",
		"Inspect the cause with `pulumi preview --diff`.",
	},
	CodeReplacementOrder: {
		"Pulumi would create and delete in another order than Terraform",
		"Set or remove `deleteBeforeReplace`, or replace the dependent first, as the message describes.",
	},
	CodeReservedValue: {
		"A value contains a marker that Pulumi reserves",
		"Change the value in Terraform and apply.",
	},
	CodeRetainOnDelete: {
		"A resource that Terraform would never destroy got `retainOnDelete`",
		"Set that option in the program too.",
	},
	CodeRetentionDropped: {
		"`verify`: Pulumi could delete a resource that Terraform would only forget",
		"Set `retainOnDelete` in the program.",
	},
	CodeSDKVersion: {
		"The version of a package that the program uses is ambiguous",
		"Pass `--package-version NAME=VERSION`.",
	},
	CodeSecretInID: {
		"An ID contains a secret, and Pulumi stores IDs in plaintext",
		"Keep the checkpoint as private as the state.",
	},
	CodeSecretInName: {
		"A `for_each` key contains a secret, and names are stored in plaintext",
		"Move the instance to another key in Terraform, and convert again.",
	},
	CodeSecretOutputs: {
		"Some properties are secret, but the provider does not mark them as secret",
		"List them under `additionalSecretOutputs` in the program.",
	},
	CodeSecrets: {
		"The secrets cannot be encrypted or decrypted",
		"Check the passphrase and the stack's secrets provider.",
	},
	CodeSecretsProviderKept: {
		"`import`: the stack exists, so `--secrets-provider` does not apply",
		"To change it, run `pulumi stack change-secrets-provider`.",
	},
	CodeSharedConfiguration: {
		"`batch` skipped a directory that only Terragrunt units use",
		"None.",
	},
	CodeSharedModule: {
		"`retire`: a block must be deleted in a module that other calls may use",
		"Give this call its own copy of the module first.",
	},
	CodeSharedResource: {
		"Two states or stacks manage the same cloud resource",
		"Import one of the two, or exclude the resource from one.",
	},
	CodeShowJSON: {
		"The input is the output of `show -json`, which omits part of the state",
		"Convert the output of `tofu state pull` instead.",
	},
	CodeShowJSONDeposed: {
		"`show -json` omitted the schema version of a deposed object",
		"Convert the output of `tofu state pull` instead.",
	},
	CodeSource: {
		"The state cannot be fetched",
		"Check the location, the workspace and the credentials.",
	},
	CodeSourceMoved: {
		"The Terraform state is locked, or has changed since the conversion",
		"Convert again. If Terraform only forgot these resources, pass `--skip-source-check`.",
	},
	CodeSourceUnchecked: {
		"The Terraform state could not be checked for changes",
		"Check that no run is in progress, and that `tofu state pull` shows the report's serial.",
	},
	CodeStackTemplate: {
		"`batch` skipped a template that a Terragrunt stack copies",
		"None. The copies have the states.",
	},
	CodeStaleObject: {
		"`verify`: the stack contains values that differ from the converted ones",
		"Convert the current state, and import it again.",
	},
	CodeStaleState: {
		"`batch` skipped a local state that may be out of date",
		"If it is current, add it to a manifest.",
	},
	CodeStateCopy: {
		"The state is a copy or a backup, so later changes by Terraform cannot be detected",
		"Convert the Terraform directory instead.",
	},
	CodeStateExplicitly: {
		"Pulumi's SDKs have a default that differs from the stored value",
		"Set the stored value in the program, even if it is empty.",
	},
	CodeStatePassphrase: {
		"The state's passphrase is missing or wrong",
		"Set TFSTATE2PULUMI_STATE_PASSPHRASE, or convert the output of `tofu state pull`.",
	},
	CodeStateTooNew: {
		"A resource's schema version is newer than the mapping's",
		"Run the command in the message, or pass a `--mapping` of the provider version that wrote it.",
	},
	CodeStaysWithTerraform: {
		"`verify`: a resource or an output stays with Terraform",
		"Keep Terraform running until a later wave migrates it. If an earlier wave did, pass its report too.",
	},
	CodeStillProtected: {
		"`verify`: protection will stop a deletion or a replacement",
		"Run `pulumi state unprotect`, and omit `protect` from the program for that update.",
	},
	CodeStoredProvider: {
		"`verify --live`: the refresh of `pulumi up` fails with the provider settings in the stack's state",
		"Run `tfstate2pulumi import` again, which stores the provider settings of the stack's configuration.",
	},
	CodeTainted: {
		"A resource is tainted, so the first `pulumi up` will replace it",
		"To keep it, run `tofu untaint` before you convert, or `pulumi state untaint` after the import.",
	},
	CodeTaintedProtected: {
		"A resource is tainted and has `prevent_destroy`",
		"Run `tofu untaint` to keep it, or remove `prevent_destroy`.",
	},
	CodeTerragruntLog: {
		"The input contains Terragrunt's log lines",
		"Pull the state again with TG_TF_FORWARD_STDOUT=true, and without `2>&1`.",
	},
	CodeTerragruntNotRun: {
		"A file that the unit includes may specify another backend or workspace",
		"Pass `--terragrunt` to check.",
	},
	CodeTooLarge: {
		"The state exceeds a size limit",
		"Split it with `tofu state mv -state-out FILE`.",
	},
	CodeTooManyElements: {
		"A list has several elements where Pulumi accepts one",
		"Remove the others in Terraform and apply, or pass a `--mapping` of a version that accepts a list.",
	},
	CodeUnchecked: {
		"`check`: the provider did not respond for a resource, for example after a crash or a timeout",
		"Follow the message, or run `verify` after the import.",
	},
	CodeUnknownAttribute: {
		"An attribute has no equivalent in Pulumi's Stash",
		"Move the value to the resource's input and apply, or omit the resource with `--exclude`.",
	},
	CodeUnknownField: {
		"The state has a field that this release would discard",
		"Use a newer tfstate2pulumi, or delete the field from a copy of the state.",
	},
	CodeUnknownProducer: {
		"`batch`: the state that a data source reads is unknown",
		"Identify that state before you freeze any state.",
	},
	CodeUnknownRegion: {
		"An AWS resource's region is not known",
		"Specify the provider's region with `--provider-config`.",
	},
	CodeUnknownVersion: {
		"The state's format is newer than version 4",
		"Use a newer tfstate2pulumi, or convert the output of `show -json`.",
	},
	CodeUnmappedArgument: {
		"The mapping is missing an argument that is set, so the program would lose its value",
		"Run the command in the message, or pass `--bridge dynamic --installed-providers`.",
	},
	CodeUnmappedProvider: {
		"No mapping is built in for a provider",
		"Pass `--installed-providers`. Or save `tofu providers schema -json` to a file, and pass it as `--mapping`.",
	},
	CodeUnmappedType: {
		"The mapping has no such resource type",
		"Run the command in the message, pass a `--mapping` that has it, or omit the resource with `--exclude`.",
	},
	CodeURNTaken: {
		"The stack already has a resource of this name",
		"Omit it with `--exclude`, or rename it in a name map.",
	},
	CodeVarFileFound: {
		"The workspace's own variable file was used",
		"Nothing. Pass --var-file to use another.",
	},
	CodeVarFileUnread: {
		"A variable file was not used, or the one that a template names does not exist",
		"If Terraform is run with `-var-file`, pass the same file as `--var-file`.",
	},
	CodeVariableMismatch: {
		"A root variable produces values that differ from the state",
		"Pass the variables of Terraform's runs with --var-file.",
	},
	CodeVersionMismatch: {
		"The program's package version differs from the mapping's",
		"Pass a `--mapping` of the program's version, or use the mapping's version in the program.",
	},
	CodeVersionUnused: {
		"A version was given for a provider or package that nothing uses",
		"Check the name, and `--bridge`.",
	},
	CodeWorkspaceNotMoved: {
		"`retire`: another workspace of the directory may not have been migrated",
		"Migrate it too, or give it a copy of the directory.",
	},
	CodeWrite: {
		"An output file cannot be written",
		"Check the path and its permissions. The message gives the cause.",
	},
	CodeWriteOnly: {
		"A write-only argument's value is in neither the files nor the state",
		"Set the stack's secret, and remove the version from ignoreChanges, before the resource is replaced.",
	},
	CodeWriteUnconfirmed: {
		"`import`: the write could not be confirmed by reading the stack back",
		"Wait for any other import or update to finish, and import again.",
	},
	CodeWrongPassphrase: {
		"The passphrase does not decrypt the stack's secrets",
		"Set PULUMI_CONFIG_PASSPHRASE to the one that `pulumi stack init` was given.",
	},
}
