apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata: {name: backup-then-migrate}
spec:
  provides: database.migrated
  version: 1.0.0
  description: Runs a backup Job and, only if it succeeds, a migration Job.
  parameters:
    - {name: image, description: The image of every Job.}
    - {name: backup, description: The command that takes the backup., type: array}
    - {name: migrate, description: The command that migrates., type: array}
    - name: restore
      description: The command that undoes the migration. Without one, it is irreversible.
      type: array
      default: []
    - {name: env, description: The environment of every Job., type: array, default: []}
  goals:
    - id: backup
      outcome: job.completed
      keep: true
      inputs:
        image: ${{ params.image }}
        command: ${{ params.backup }}
        # Naming the migration gives each one a backup of its own.
        env: "${{ params.env + [{'name': 'BEFORE_MIGRATION', 'value': params.migrate.join(' ')}] }}"
    - id: migrate
      dependsOn: [backup]
      outcome: job.completed
      inputs:
        image: ${{ params.image }}
        command: ${{ params.migrate }}
        env: ${{ params.env }}
        compensation: >-
          ${{ size(params.restore) == 0 ? null
          : dyn({'image': params.image, 'command': params.restore, 'env': params.env}) }}
  outputs:
    backup: ${{ goals.backup.outputs }}
    migration: ${{ goals.migrate.outputs }}
