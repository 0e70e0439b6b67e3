;;; lemmata.el --- Lemma suggestions for CafeOBJ and PVS proofs  -*- lexical-binding: t; -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1") (eglot "1.9"))
;; Keywords: languages, tools

;;; Commentary:

;; Connects Eglot to the lemmata language server, and shows the goal at point
;; in a buffer of its own, with suggestions that apply on RET.
;;
;;   (add-to-list 'load-path "/path/to/lemmata/editors/emacs")
;;   (require 'lemmata)
;;   (lemmata-autostart-mode)
;;
;; `lemmata-mode' lists the keys.  Files open in `cafeobj-mode' and `pvs-mode'
;; where those are installed, and otherwise in two small modes defined here.

;;; Code:

(require 'cl-lib)
(require 'eglot)
(require 'flymake)
(require 'project)
(require 'seq)
(require 'subr-x)

(defgroup lemmata nil
  "Lemma suggestions for CafeOBJ and PVS proofs."
  :group 'tools)

(defcustom lemmata-program "lemmata"
  "The name of the lemmata program, or its absolute path."
  :type 'string
  :risky t)

;;;; Major modes

(define-derived-mode lemmata-cafeobj-mode prog-mode "CafeOBJ"
  "Major mode for CafeOBJ, where `cafeobj-mode' is not installed."
  (dolist (character '(?- ?' ?? ?!))
    (modify-syntax-entry character "_"))
  (modify-syntax-entry ?\n ">")
  (setq-local comment-start "-- "
              comment-start-skip "\\(?:--+\\|\\*\\*+\\)>?[ \t]*"
              ;; A name may have dashes in it, and ** may be an operator.
              syntax-propertize-function
              (syntax-propertize-rules ("\\(?:^\\|[ \t]\\)\\(-\\)-" (1 "<"))
                                       ("\\(?:^\\|[.{}]\\)[ \t]*\\(\\*\\)\\*" (1 "<")))
              font-lock-defaults
              `((,(regexp-opt '("mod" "mod!" "mod*" "module" "module!" "module*" "view" "make"
                                "pr" "protecting" "ex" "extending" "us" "using" "inc" "including"
                                "op" "ops" "bop" "bops" "pred" "var" "vars" "eq" "ceq" "cq" "beq"
                                "bceq" "trans" "ctrans" "if" "then" "else" "fi"
                                "open" "close" "red" "reduce" "select")
                              'symbols)))))

(define-derived-mode lemmata-pvs-mode prog-mode "PVS"
  "Major mode for PVS, where `pvs-mode' is not installed."
  (modify-syntax-entry ?? "_")
  (modify-syntax-entry ?% "<")
  (modify-syntax-entry ?\n ">")
  (setq-local comment-start "% "
              font-lock-defaults
              `((,(regexp-opt '("theory" "datatype" "begin" "end" "importing" "exporting"
                                "assuming" "endassuming" "assumption" "axiom" "lemma" "theorem"
                                "corollary" "proposition" "conjecture" "judgement" "has_type"
                                "type" "var" "recursive" "inductive" "measure" "forall" "exists"
                                "lambda" "let" "in" "with" "if" "then" "elsif" "else" "endif"
                                "cases" "of" "endcases" "cond" "endcond"
                                "and" "or" "not" "implies" "iff")
                              'symbols))
                nil t)))

;;;###autoload
(define-derived-mode lemmata-lts-mode prog-mode "LTS"
  "Major mode for triggered scenarios."
  (setq-local comment-start "// "))

;;;###autoload
(define-derived-mode lemmata-gkat-mode prog-mode "GKAT"
  "Major mode for GKAT programs.")

;;;###autoload
(defun lemmata-choose-mode ()
  "Enter the best major mode that is installed for this CafeOBJ or PVS file."
  (cond ((string-suffix-p ".pvs" (file-name-sans-versions buffer-file-name) t)
         (if (fboundp 'pvs-mode) (pvs-mode) (lemmata-pvs-mode)))
        (t (unless (fboundp 'cafeobj-mode) (require 'cafeobj-mode nil t))
           (if (fboundp 'cafeobj-mode) (cafeobj-mode) (lemmata-cafeobj-mode)))))

(defun lemmata--own-file-p ()
  "Return non-nil if this buffer's file has the name of one for the server."
  (and buffer-file-name
       (member (file-name-extension buffer-file-name) '("cafe" "mod" "pvs" "lts" "gkat"))
       (not (equal (file-name-nondirectory buffer-file-name) "go.mod"))))

(defun lemmata--cafeobj-mod-file-p ()
  "Return non-nil if this is a .mod file, and plainly CafeOBJ.
Go, Modula-2 and others use that extension too."
  (and (lemmata--own-file-p)
       (string-suffix-p ".mod" buffer-file-name)
       (save-excursion
         (save-restriction
           (widen)
           (goto-char (point-min))
           (let ((case-fold-search nil))
             (re-search-forward
              (rx bol (* blank)
                  (or (seq (or "mod" "module")
                           (or (seq (any "!*") (any " \t\n"))
                               (seq (+ blank) (+ (not (any " \t\n({"))) (* (any " \t\n")) (any "({"))))
                      (seq "open" (+ blank) (any upper digit)
                           (or (seq (* (not (any "\n;"))) blank "." (or blank eol))
                               (seq (* (any upper digit "-")) (* blank) eol)))))
              (line-end-position 500) t))))))

;; At the end, so that the user's own choice of a mode comes first.
;;;###autoload
(add-to-list 'auto-mode-alist '("\\.\\(?:cafe\\|pvs\\)\\'" . lemmata-choose-mode) t)
;;;###autoload
(add-to-list 'auto-mode-alist '("\\.lts\\'" . lemmata-lts-mode) t)
;;;###autoload
(add-to-list 'auto-mode-alist '("\\.gkat\\'" . lemmata-gkat-mode) t)
(add-to-list 'magic-mode-alist '(lemmata--cafeobj-mod-file-p . lemmata-choose-mode) t)

;;;; The server

(defclass lemmata-server (eglot-lsp-server) ()
  :documentation "A connection to the lemmata language server.")

(defconst lemmata--major-modes
  '(cafeobj-mode lemmata-cafeobj-mode pvs-mode lemmata-pvs-mode lemmata-lts-mode lemmata-gkat-mode))

(defun lemmata--contact (&rest _)
  "Tell Eglot how to start the server."
  (list 'lemmata-server lemmata-program "serve"))

(add-to-list 'eglot-server-programs (cons lemmata--major-modes #'lemmata--contact))

;; The server names files by their true paths.  One that it leads to would
;; otherwise get a second server, and its unsaved text would be hidden from this.
(defun lemmata--true-project (_directory)
  "Return this buffer's project for Eglot, with symbolic links resolved."
  (when (and (bound-and-true-p eglot-lsp-context) buffer-file-name
             (apply #'derived-mode-p lemmata--major-modes))
    (let ((directory (file-name-directory (file-truename buffer-file-name)))
          (project-find-functions (remq #'lemmata--true-project project-find-functions)))
      (or (project-current nil directory) (cons 'transient directory)))))

(add-hook 'project-find-functions #'lemmata--true-project -90)

;; `cafeobj-mode' does not run the hook by which Eglot notices a new buffer.
(add-hook 'cafeobj-mode-hook #'eglot--maybe-activate-editing-mode)

(defun lemmata--start ()
  "Start the server for this buffer, or say why that cannot be done."
  (when (and (lemmata--own-file-p) (not (eglot-current-server)))
    (if (executable-find lemmata-program t)
        (eglot-ensure)
      (message "Cannot find the program %s: put it on PATH, or set `lemmata-program'"
               lemmata-program))))

;;;###autoload
(define-minor-mode lemmata-autostart-mode
  "Start the lemmata server whenever a CafeOBJ or PVS file is opened."
  :global t
  (dolist (mode lemmata--major-modes)
    (funcall (if lemmata-autostart-mode #'add-hook #'remove-hook)
             (intern (format "%s-hook" mode)) #'lemmata--start)))

(defvar lemmata-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map (kbd "C-c ; a") #'eglot-code-actions)
    (define-key map (kbd "C-c ; g") #'lemmata-goal)
    (define-key map (kbd "C-c ; n") #'lemmata-next-goal)
    (define-key map (kbd "C-c ; p") #'lemmata-previous-goal)
    (define-key map (kbd "C-c ; s") #'lemmata-sequent)
    map))

(define-minor-mode lemmata-mode
  "Minor mode of the buffers that the lemmata server manages.

\\{lemmata-mode-map}"
  :interactive nil
  (if lemmata-mode
      (add-hook 'post-command-hook #'lemmata--follow nil t)
    (remove-hook 'post-command-hook #'lemmata--follow t))
  (lemmata--ask-soon))

(defun lemmata--follow-eglot ()
  "Keep `lemmata-mode' on for as long as the server manages this buffer."
  (if (and (eglot-managed-p) (cl-typep (eglot-current-server) 'lemmata-server))
      (lemmata-mode)
    (when lemmata-mode (lemmata-mode -1))))

(add-hook 'eglot-managed-mode-hook #'lemmata--follow-eglot)

(defun lemmata--source ()
  "Return the buffer of the proof: this one, or else the one last worked in."
  (seq-find (lambda (buffer) (buffer-local-value 'lemmata-mode buffer))
            (cons (current-buffer) (buffer-list))))

(defun lemmata--send-changes (server)
  "Tell SERVER of every change that Eglot has held back."
  (dolist (buffer (eglot--managed-buffers server))
    (with-current-buffer buffer
      (eglot--signal-textDocument/didChange))))

;;;; Applying suggestions

(defalias 'lemmata--uri-to-path
  (if (fboundp 'eglot-uri-to-path) 'eglot-uri-to-path 'eglot--uri-to-path))

(defun lemmata--buffer-to-edit (document)
  "Return the buffer of DOCUMENT, unless it is unfit for the server's edit."
  (let* ((path (decode-coding-string (lemmata--uri-to-path (plist-get document :uri)) 'utf-8))
         (buffer (or (find-buffer-visiting path) (find-file-noselect path))))
    (with-current-buffer buffer
      (barf-if-buffer-read-only)
      ;; Without a version, the edit is for the text on disk.
      (when (and (not (plist-get document :version))
                 (or (buffer-modified-p) (not (verify-visited-file-modtime))))
        (user-error "%s differs from its file: save or revert it first" (buffer-name))))
    buffer))

(defun lemmata--without-returns (edit)
  "Return EDIT with the line ends of a buffer, whatever those of its file are."
  (list :range (plist-get edit :range) :newText (string-replace "\r\n" "\n" (plist-get edit :newText))))

(defun lemmata--edit (server edit)
  "Apply the workspace EDIT of SERVER to all of its files, or to none."
  (let* ((changes (plist-get edit :documentChanges))
         (buffers (mapcar (lambda (change) (lemmata--buffer-to-edit (plist-get change :textDocument)))
                          changes)))
    (seq-mapn (lambda (buffer change)
                (with-current-buffer buffer
                  (eglot--apply-text-edits (mapcar #'lemmata--without-returns (plist-get change :edits))
                                           (plist-get (plist-get change :textDocument) :version))))
              buffers changes)
    (lemmata--send-changes server)
    (message "Changed %s" (mapconcat #'buffer-name buffers " and "))))

(defun lemmata--apply (server action)
  "Carry out the code ACTION of SERVER.
An edit is fetched anew, so that SERVER refuses one that is outdated."
  (lemmata--send-changes server)
  (condition-case failure
      (if-let* ((command (plist-get action :command)))
          (jsonrpc-request server :workspace/executeCommand
                           (list :command (plist-get command :command) :arguments (plist-get command :arguments)))
        (lemmata--edit server (plist-get (jsonrpc-request server :codeAction/resolve action) :edit)))
    (jsonrpc-error (user-error "%s" (alist-get 'jsonrpc-error-message (cddr failure))))))

(cl-defmethod eglot-handle-request ((server lemmata-server) (_method (eql workspace/applyEdit))
                                    &key edit &allow-other-keys)
  "Apply the EDIT with which SERVER writes a proof that was asked for."
  (lemmata--send-changes server)
  (condition-case failure
      (progn (lemmata--edit server edit) '(:applied t))
    (error (list :applied :json-false :failureReason (error-message-string failure)))))

(defun lemmata--choose-action (eglot-function actions server &rest arguments)
  "Offer the ACTIONS of SERVER in their order, and apply the chosen one.
Eglot's own menu lets a completion interface sort them, and can apply half of
an outdated edit.  For other servers, call that EGLOT-FUNCTION with ARGUMENTS."
  (if (not (and actions (cl-typep server 'lemmata-server)))
      (apply eglot-function actions server arguments)
    (let* ((menu (mapcar (lambda (action) (cons (plist-get action :title) action)) actions))
           (table (lambda (input predicate request)
                    (if (eq request 'metadata)
                        '(metadata (display-sort-function . identity) (cycle-sort-function . identity))
                      (complete-with-action request menu input predicate))))
           (title (completing-read (format-prompt "Suggestion" 1) table nil t nil nil (caar menu))))
      (lemmata--apply server (cdr (assoc title menu))))))

(advice-add 'eglot--read-execute-code-action :around #'lemmata--choose-action)

;;;; Open goals

(defun lemmata--open-goals ()
  "Return the positions of this buffer's open goals, from first to last."
  (sort (cl-loop for diagnostic in (flymake-diagnostics)
                 for sent = (alist-get 'eglot-lsp-diag (flymake-diagnostic-data diagnostic))
                 when (equal (plist-get sent :code) "open-goal")
                 collect (flymake-diagnostic-beg diagnostic))
        #'<))

(defun lemmata--jump (beyond-p order)
  "Go to the first goal, in ORDER, that is BEYOND-P of point, or wrap around."
  (pop-to-buffer (or (lemmata--source) (user-error "No file is connected to lemmata")))
  (let ((goals (or (funcall order (lemmata--open-goals)) (user-error "No goal is open here"))))
    (push-mark nil t)
    (goto-char (seq-find (lambda (goal) (funcall beyond-p goal (point))) goals (car goals)))))

(defun lemmata-next-goal ()
  "Go to the next open goal, wrapping around the buffer."
  (interactive)
  (lemmata--jump #'> #'identity))

(defun lemmata-previous-goal ()
  "Go to the previous open goal, wrapping around the buffer."
  (interactive)
  (lemmata--jump #'< #'reverse))

;;;; The goal buffer

(defconst lemmata--goal-buffer "*lemmata goal*")

(defconst lemmata--content-modified -32801
  "The code of a request that an edit has overtaken.")

(defvar lemmata--timer nil "The timer that will ask for the goal at point.")
(defvar lemmata--place nil "The buffer, point and text that were last asked about.")
(defvar lemmata--request nil "A token for the only request whose answer is wanted.")
(defvar lemmata--sequent nil "The sequent that was given, as (TEXT BUFFER LINE).")
(defvar-local lemmata--answered-by nil "The server whose answer the goal buffer shows.")

(defvar lemmata-goal-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map (kbd "RET") #'lemmata-apply)
    (define-key map [mouse-2] #'lemmata-apply)
    (define-key map [follow-link] 'mouse-face)
    (define-key map "n" #'lemmata-next-suggestion)
    (define-key map "p" #'lemmata-previous-suggestion)
    map))

(define-derived-mode lemmata-goal-mode special-mode "Goal"
  "Major mode of the buffer that shows the goal at point."
  :interactive nil
  (setq-local word-wrap t
              truncate-lines nil
              truncate-partial-width-windows nil
              revert-buffer-function (lambda (&rest _) (lemmata--ask))))

(defun lemmata--insert (indent text &optional face label)
  "Insert the lines of TEXT in FACE, after INDENT spaces or after a LABEL."
  (let ((margin (make-string indent ?\s)))
    (dolist (line (split-string text "[\r\n]" t))
      (insert (propertize (concat (or label margin) (propertize line 'face face) "\n")
                          'wrap-prefix margin)))))

(defun lemmata--insert-heading (text &optional face)
  "Insert TEXT after a blank line, in bold or in FACE."
  (insert "\n")
  (lemmata--insert 0 text (or face 'bold)))

(defun lemmata--insert-suggestion (suggestion label)
  "Insert SUGGESTION after its LABEL, and then its reasons."
  (let ((start (point)))
    (lemmata--insert 4 (plist-get suggestion :title)
                     (if (eq (plist-get suggestion :closes) t) 'success 'font-lock-function-name-face)
                     label)
    (put-text-property start (1- (point)) 'mouse-face 'highlight)
    (seq-doseq (reason (plist-get suggestion :reasons))
      (lemmata--insert 4 (concat (plist-get reason :lemma) ": " (plist-get reason :statement)))
      (lemmata--insert 4 (plist-get reason :why) 'shadow))
    (put-text-property start (point) 'lemmata-suggestion suggestion)))

(cl-defun lemmata--insert-answer (&key goal assumptions suggestions learning &allow-other-keys)
  "Insert a GOAL, its ASSUMPTIONS and SUGGESTIONS, and a note if still LEARNING."
  (cl-destructuring-bind (&key name status remaining &allow-other-keys) goal
    (lemmata--insert 0 (concat name ": " status (and lemmata--sequent ", for the given sequent"))
                     (pcase status ("open" 'warning) ("closed" 'success) (_ 'shadow)))
    (unless (seq-empty-p assumptions)
      (lemmata--insert-heading "Assumptions")
      (lemmata--insert 2 (string-join assumptions "\n")))
    (unless (or (equal status "closed") (string-empty-p remaining))
      (lemmata--insert-heading "Left to show")
      (lemmata--insert 2 remaining)))
  (unless (seq-empty-p suggestions)
    (lemmata--insert-heading "Suggestions (RET applies one)")
    ;; The numbers are those of the menu, which has only what applies.
    (cl-loop with number = 0
             for suggestion across suggestions
             do (lemmata--insert-suggestion
                 suggestion (if (plist-get suggestion :action) (format "%2d. " (cl-incf number)) " -  "))))
  (when (eq learning t)
    (lemmata--insert-heading "Looking for a conjecture..." 'shadow)))

(defun lemmata--step-at (position)
  "Return what the suggestion at POSITION of the goal buffer puts in the proof."
  (plist-get (get-text-property position 'lemmata-suggestion) :text))

(defun lemmata--draw (server answer)
  "Fill the goal buffer with the ANSWER of SERVER, which may be a message."
  (when-let* ((buffer (get-buffer lemmata--goal-buffer)))
    (with-current-buffer buffer
      (let ((inhibit-read-only t)
            (chosen (and (eq buffer (window-buffer)) (lemmata--step-at (point)))))
        (setq lemmata--answered-by server)
        (erase-buffer)
        (if (stringp answer)
            (lemmata--insert 0 answer 'shadow)
          (apply #'lemmata--insert-answer answer))
        ;; A conjecture may have come in above the suggestion that the user is on.
        (goto-char (or (and chosen (cl-loop for (start . _) being the intervals
                                            when (equal (lemmata--step-at start) chosen)
                                            return start))
                       (point-min)))
        (dolist (window (get-buffer-window-list buffer nil t))
          (set-window-point window (point)))))))

(defun lemmata--line ()
  "Return this buffer and the number of the line at point, as a list."
  (list (current-buffer) (line-number-at-pos nil t)))

(defun lemmata--ask (&optional wait)
  "Ask for the goal at point, and again for as long as the server learns.
With WAIT, the server may wait for its learner."
  (let ((source (lemmata--source))
        (request (setq lemmata--request (list 'request))))
    (cond
     ((not (get-buffer-window lemmata--goal-buffer t)))
     ((not source) (lemmata--draw nil "No CafeOBJ or PVS file is connected to lemmata."))
     (t
      (with-current-buffer source
        (unless (equal (cdr lemmata--sequent) (lemmata--line))
          (setq lemmata--sequent nil))
        (let ((server (eglot-current-server)))
          (cl-flet ((receive (answer)
                      (when (eq request lemmata--request)
                        (lemmata--draw server (or answer "No goal at point."))
                        (when (and (consp answer) (eq (plist-get answer :learning) t))
                          (lemmata--ask t)))))
            (lemmata--send-changes server)
            (jsonrpc-async-request
             server (if lemmata--sequent :lemmata/suggest :lemmata/goal)
             `(,@(eglot--TextDocumentPositionParams) :wait ,(or wait :json-false)
               ,@(and lemmata--sequent (list :sequent (car lemmata--sequent))))
             :success-fn #'receive
             :error-fn (lambda (failure)
                         (if (eql (plist-get failure :code) lemmata--content-modified)
                             (lemmata--ask-soon)
                           (receive (plist-get failure :message))))
             :timeout 120 ; the first question about a large library reads all of it
             :timeout-fn (lambda () (receive "The server did not answer.  Type g to ask again."))))))))))

(defun lemmata--ask-soon ()
  "Ask for the goal at point after a pause in moving and typing."
  (when lemmata--timer (cancel-timer lemmata--timer))
  (setq lemmata--request nil
        lemmata--timer (and (get-buffer-window lemmata--goal-buffer t)
                            (run-with-timer 0.06 nil #'lemmata--ask))))

(defun lemmata--follow ()
  "Keep the goal buffer on the goal at point."
  (let ((place (list (current-buffer) (point) (buffer-chars-modified-tick)
                     (get-buffer-window lemmata--goal-buffer t))))
    (unless (equal place lemmata--place)
      (setq lemmata--place place)
      (lemmata--ask-soon))))

(cl-defmethod eglot-handle-notification :after
  ((_server lemmata-server) (_method (eql textDocument/publishDiagnostics)) &rest _)
  "Ask for the goal again, since a change to any file can alter it."
  (lemmata--ask-soon))

(defun lemmata--show ()
  "Show the goal buffer beside the proof, and fill it."
  (with-current-buffer (get-buffer-create lemmata--goal-buffer)
    (unless (derived-mode-p 'lemmata-goal-mode) (lemmata-goal-mode)))
  (display-buffer lemmata--goal-buffer
                  '(display-buffer-in-side-window (side . right) (window-width . 0.4)))
  (lemmata--ask))

;;;###autoload
(defun lemmata-goal ()
  "Show the goal buffer, which follows point.  If it is shown, move into it."
  (interactive)
  (if-let* ((window (get-buffer-window lemmata--goal-buffer)))
      (select-window window)
    (lemmata--show)))

;;;###autoload
(defun lemmata-sequent (text)
  "Suggest lemmas for TEXT, a sequent of the PVS formula at point.
Interactively, TEXT is the region, or else the latest kill or the clipboard.
The region may be in another buffer, such as the prover's.  The suggestions
stay until point leaves the line."
  (interactive (list (if (use-region-p)
                         (buffer-substring (region-beginning) (region-end))
                       (current-kill 0 t))))
  (deactivate-mark)
  (with-current-buffer (or (lemmata--source) (current-buffer))
    (unless (and lemmata-mode (derived-mode-p 'pvs-mode 'lemmata-pvs-mode))
      (user-error "First put point on the formula, in its PVS file"))
    (unless (string-match-p "|---\\|├─" text)
      (user-error "That text has no sequent: it lacks the line |-------"))
    (setq lemmata--sequent (cons (substring-no-properties text) (lemmata--line)))
    (lemmata--show)))

(defun lemmata-next-suggestion ()
  "Move to the next suggestion in the goal buffer."
  (interactive nil lemmata-goal-mode)
  (lemmata--move-to-suggestion 1))

(defun lemmata-previous-suggestion ()
  "Move to the previous suggestion in the goal buffer."
  (interactive nil lemmata-goal-mode)
  (lemmata--move-to-suggestion -1))

(defun lemmata--move-to-suggestion (step)
  "Move to the nearest title of a suggestion, by STEP lines at a time."
  (goto-char (or (save-excursion
                   (cl-loop while (zerop (forward-line step))
                            when (get-text-property (point) 'mouse-face) return (point)))
                 (user-error "No further suggestion"))))

(defun lemmata-apply (&optional event)
  "Apply the suggestion at point, or the one that EVENT clicked on."
  (interactive (list last-nonmenu-event) lemmata-goal-mode)
  (when (mouse-event-p event) (mouse-set-point event))
  (let ((suggestion (or (get-text-property (point) 'lemmata-suggestion)
                        (user-error "Move to a suggestion first"))))
    (lemmata--apply lemmata--answered-by
                    (or (plist-get suggestion :action) (user-error "No edit is safe for this suggestion")))
    (setq lemmata--sequent nil) ; it is that of the step before
    (pop-to-buffer (lemmata--source))))

(provide 'lemmata)
;;; lemmata.el ends here
