apiVersion: v2
name: gated-banner
description: A chart whose change waits for a release manager
version: 0.1.0
