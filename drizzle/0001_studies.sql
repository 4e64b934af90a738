CREATE TABLE "policies" (
	"project_id" text collate "C" PRIMARY KEY NOT NULL,
	"rules" jsonb NOT NULL,
	"version" integer NOT NULL,
	"changed_by" text NOT NULL,
	"changed_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "projects" ADD COLUMN "evaluations_version" bigint DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "arms" ADD COLUMN "revision" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "arms" ADD COLUMN "state" text DEFAULT 'accepted' NOT NULL;--> statement-breakpoint
ALTER TABLE "arms" ADD COLUMN "refusal" jsonb;--> statement-breakpoint
ALTER TABLE "arms" ADD COLUMN "offered_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "arms" ADD COLUMN "conflicts" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "experiments" ADD COLUMN "revision" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "experiments" ADD COLUMN "latest_revision" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "experiments" ADD COLUMN "saved" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "experiments" ADD COLUMN "first_position" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "decision" jsonb;--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "first_position" integer DEFAULT 0;--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "closed" jsonb;--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "created_by" text;--> statement-breakpoint
ALTER TABLE "workers" ADD COLUMN "pid" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "workers" ADD COLUMN "state" text DEFAULT 'serving' NOT NULL;--> statement-breakpoint
ALTER TABLE "workers" ADD COLUMN "load" jsonb DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE "workers" ADD COLUMN "started_at" timestamp (3) with time zone DEFAULT now() NOT NULL;--> statement-breakpoint
ALTER TABLE "policies" ADD CONSTRAINT "policies_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "arms_offered" ON "arms" USING btree ("offered_at") WHERE "arms"."state" = 'offered';